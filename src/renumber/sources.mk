libagentera_a_SOURCES += \
	src/renumber/map.c \
	src/renumber/map.h
