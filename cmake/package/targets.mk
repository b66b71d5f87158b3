PREFIX ?= /usr/local

.PHONY: install package deliverables

# Paths travel in the environment, where spaces and quotes need no escaping.
install package: export PREFIX := $(PREFIX)
install package: export DESTDIR := $(DESTDIR)
install package: export PACKAGE_DIR := $(PACKAGE_DIR)
install package: export CMAKE := $(CMAKE)

## make install: Install the lessons, hip-check, headers, docs and CMake package (PREFIX=...)
## make package: Pack the same as a .tar.gz and a .deb, in build/packages/
install package: deliverables
	@sh cmake/package/deliver $@ $(build_dir)

deliverables: configure configure-cpu
	+@$(call build,$(backend),lessons)
	+@$(call build,cpu,host_parts)
	+@if command -v doxygen >/dev/null && command -v python3 >/dev/null; then $(MAKE) docs; else \
	  echo "Skipped the HTML site: install doxygen and python3. The Markdown pages are included."; fi
