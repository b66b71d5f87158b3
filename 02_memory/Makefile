include ../common/lesson.mk
