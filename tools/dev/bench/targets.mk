.PHONY: bench

host_benchmarks = $(if $(LESSON),,$(if $(filter cpu,$(backend)),cpu_speed hip-check))
gpu_benchmarks = $(if $(LESSON),,$(if $(filter nvidia,$(backend)),timeline_bench))

## make bench: Measure each claim beside its baseline and target (ARGS='--only 04')
bench: configure
	@command -v python3 >/dev/null || { echo 'Skipped: make bench needs the package python3'; exit 77; }
	+@$(call build,$(backend),$(lesson_target) $(host_benchmarks) $(gpu_benchmarks))
	@python3 -B tools/dev/bench/bench.py $(build_dir) $(backend) $(if $(LESSON),--only $(LESSON)) $(ARGS)

.PHONY: results
## make results: Store this GPU's runs in docs/results/, for the pages and figures
results: all
	@tools/dev/bench/record-results $(build_dir) docs/results
