libagentera_a_SOURCES =

include src/base/sources.mk
include src/format/sources.mk
include src/git/sources.mk
include src/memory/sources.mk
include src/merge/sources.mk
include src/install/sources.mk
include src/workflow/sources.mk
include src/knowledge/sources.mk
include src/roadmap/sources.mk
include src/experiment/sources.mk
include src/corpus/sources.mk
include src/status/sources.mk
include src/agent/sources.mk
include src/cmd/sources.mk
