.PHONY: doctor

## make doctor: Test this machine's set-up and say how to fix it
doctor: export BACKEND := $(BACKEND)
doctor: export ARCH := $(ARCH)
doctor: export CMAKE := $(CMAKE)
doctor: export CMAKE_ARGS := $(CMAKE_ARGS)
doctor: export DOCTOR_TIMEOUT := $(DOCTOR_TIMEOUT)
doctor:
	@sh tools/doctor/doctor --from-make
