// The loop of the product in matrices.hip, for ThreadSanitizer. Usage: plain_product SIZE
#include <cstdlib>

void product(const float* a, const float* b, float* c, int n) {
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
  }
}

int main(int, char** argv) {
  const int n = static_cast<int>(std::strtol(argv[1], nullptr, 10));
  float* a = new float[3 * n * n];
  float *b = a + n * n, *c = b + n * n;
  for (int i = 0; i < n * n; ++i) a[i] = b[i] = static_cast<float>(i % 7);
  product(a, b, c, n);
  const bool computed = c[n * n - 1] > 0;
  delete[] a;
  return computed ? 0 : 1;
}
