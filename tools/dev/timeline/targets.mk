.PHONY: redraw-timeline

## make redraw-timeline: Build the command that draws a stored result's timeline again
redraw-timeline: configure-cpu
	+@$(call build,cpu,redraw-timeline)
