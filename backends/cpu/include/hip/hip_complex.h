// Without this file, an installed ROCm would supply its own, which fails obscurely.
#error "The CPU backend has no complex types: see docs/cpu-backend.md"
