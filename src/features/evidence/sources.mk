libagentera_a_SOURCES += \
	src/features/evidence/budget.c \
	src/features/evidence/card-draw.c \
	src/features/evidence/card.c \
	src/features/evidence/card.h \
	src/features/evidence/check.c \
	src/features/evidence/check.h \
	src/features/evidence/convention.c \
	src/features/evidence/convention.h \
	src/features/evidence/evidence.c \
	src/features/evidence/evidence.h \
	src/features/evidence/intake.c \
	src/features/evidence/intake.h \
	src/features/evidence/inventory.c \
	src/features/evidence/lesson.c \
	src/features/evidence/lesson.h \
	src/features/evidence/setting.c \
	src/features/evidence/standard.c \
	src/features/evidence/standard.h \
	src/features/evidence/upkeep.c \
	src/features/evidence/upkeep.h
