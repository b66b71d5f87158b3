# Included by every lesson's Makefile: hands each target to the root, for this lesson alone.

lesson := $(shell basename "$$(pwd -P)")
goals := $(or $(MAKECMDGOALS),all)

.PHONY: $(goals) forward
$(goals): forward
	@:
forward:
	@$(MAKE) --no-print-directory -C .. $(goals) LESSON=$(lesson)
