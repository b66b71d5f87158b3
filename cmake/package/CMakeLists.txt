# What `make install` and `make package` deliver. The layout is fixed, with no lib64 or multiarch
# folder, because hip-check and the CMake package find their parts by relative paths.

set(HIP_LESSONS_CPU_BUILD "${PROJECT_BINARY_DIR}/../cpu" CACHE PATH
    "A build for the cpu backend, from which a GPU build installs hip-check and the CPU runtime")
set(HIP_LESSONS_SITE "${PROJECT_SOURCE_DIR}/build/docs/html" CACHE PATH
    "The built documentation site, which is installed if it exists")
set(CMAKE_INSTALL_MESSAGE NEVER)

if(HIP_LESSONS_SELECTED STREQUAL "cpu")
  add_subdirectory(host)
else()
  install(CODE "
    set(host_rules [==[${HIP_LESSONS_CPU_BUILD}/cmake/package/host/cmake_install.cmake]==])
    if(NOT EXISTS \"\${host_rules}\")
      message(FATAL_ERROR [==[hip-check and the CPU runtime are installed from a build with \
BACKEND=cpu, and ${HIP_LESSONS_CPU_BUILD} holds none. Use 'make install', or set \
HIP_LESSONS_CPU_BUILD.]==])
    endif()
    include(\"\${host_rules}\")" COMPONENT host)
endif()

get_property(programs GLOBAL PROPERTY HIP_LESSONS_PROGRAMS)
install(TARGETS ${programs} RUNTIME DESTINATION bin COMPONENT lessons)

# The documents keep the checkout's layout, so that their links to each other and to sources hold.
set(doc share/doc/hip-lessons)
file(GLOB lesson_folders LIST_DIRECTORIES true "${PROJECT_SOURCE_DIR}/[0-9][0-9]_*")
install(DIRECTORY ${lesson_folders} "${PROJECT_SOURCE_DIR}/docs" DESTINATION ${doc} COMPONENT docs
        FILES_MATCHING REGEX "\\.(md|hip|hpp|py|svg|png|txt|json)$" REGEX "/(__pycache__|docs/site)$" EXCLUDE)
install(DIRECTORY "${HIP_LESSONS_COMMON_DIR}" DESTINATION ${doc} COMPONENT docs
        REGEX "/(backends|lesson\\.mk)$" EXCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/site.mk.example"
        DESTINATION ${doc} COMPONENT docs OPTIONAL)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION ${doc} COMPONENT docs)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION ${doc} RENAME copyright COMPONENT docs)
install(DIRECTORY "${HIP_LESSONS_SITE}/" DESTINATION ${doc}/html COMPONENT docs OPTIONAL)

include(cpack.cmake)
