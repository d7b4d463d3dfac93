libagentera_a_SOURCES += \
	src/install/attributes.c \
	src/install/attributes.h \
	src/install/changelog-path.c \
	src/install/changelog-path.h \
	src/install/diagnose.c \
	src/install/diagnose.h \
	src/install/hook-script.c \
	src/install/hook-script.h \
	src/install/hooks-folder.c \
	src/install/hooks-folder.h \
	src/install/hooks.c \
	src/install/hooks.h \
	src/install/install.c \
	src/install/install.h \
	src/install/lefthook.c \
	src/install/lefthook.h \
	src/install/record-folders.c \
	src/install/record-folders.h \
	src/install/relay.c \
	src/install/relay.h \
	src/install/server.c \
	src/install/server.h \
	src/install/stamp.c \
	src/install/stamp.h
