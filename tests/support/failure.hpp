#pragma once

#include <exception>
#include <string>

// The message of the exception that `action` throws; empty if it throws none.
template <typename Exception = std::exception, typename Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  return "";
}
