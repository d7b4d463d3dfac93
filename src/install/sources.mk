libagentera_a_SOURCES += \
	src/install/attributes.c \
	src/install/attributes.h \
	src/install/block.c \
	src/install/block.h \
	src/install/hook-script.c \
	src/install/hook-script.h \
	src/install/hooks.c \
	src/install/hooks.h \
	src/install/install.c \
	src/install/install.h \
	src/install/setup.c \
	src/install/setup.h
