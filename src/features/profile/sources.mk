libagentera_a_SOURCES += \
	src/features/profile/profile.c \
	src/features/profile/profile.h
