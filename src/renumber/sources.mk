libagentera_a_SOURCES += \
	src/renumber/apply.c \
	src/renumber/apply.h \
	src/renumber/assign.c \
	src/renumber/assign.h \
	src/renumber/attachments.c \
	src/renumber/attachments.h \
	src/renumber/carry.c \
	src/renumber/carry.h \
	src/renumber/infer.c \
	src/renumber/infer.h \
	src/renumber/map.c \
	src/renumber/map.h \
	src/renumber/mend.c \
	src/renumber/mend.h \
	src/renumber/rank.c \
	src/renumber/rank.h \
	src/renumber/records.c \
	src/renumber/records.h \
	src/renumber/respell.c \
	src/renumber/respell.h
