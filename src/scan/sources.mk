libagentera_a_SOURCES += \
	src/scan/gate.c \
	src/scan/gate.h \
	src/scan/rules.c \
	src/scan/rules.h \
	src/scan/scanner.c \
	src/scan/scanner.h
