// Copying a struct reads its padding, which nothing ever wrote.
#include "../corpus.hpp"

struct Particle {
  char kind;
  double mass;
  short charge;
};

__global__ void create(Particle* all) {
  all[threadIdx.x].kind = 'p';
  all[threadIdx.x].mass = 2;
  all[threadIdx.x].charge = 1;
}
__device__ double weight(Particle particle) { return particle.mass * particle.charge; }
__global__ void duplicate(const Particle* all, Particle* copies) {
  copies[threadIdx.x] = all[threadIdx.x];
  copies[threadIdx.x].mass = weight(all[threadIdx.x]);
}

CORPUS_CASE {
  DeviceArray<Particle> d_all(n), d_copies(n);
  std::vector<Particle> h_all(n);
  create<<<1, n>>>(d_all);
  duplicate<<<1, n>>>(d_all, d_copies);
  HIP_CHECK(hipMemcpy(h_all.data(), d_all, n * sizeof(Particle), down));
  const std::vector<Particle> again = h_all;
  const Particle last = h_all.back();
  return last.mass == 2 && again[0].kind == 'p';
}
