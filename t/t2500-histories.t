#!/bin/sh
test_description='random histories keep the promises'
. "$(dirname "$0")/test-lib.sh"

# For a longer run: AGENTERA_SEEDS="$(seq 100)".
for seed in ${AGENTERA_SEEDS:-1 2}; do
	for keeping in log folder; do
		test_expect_success "seed $seed, with decisions in a $keeping" "
			python3 \"\$AGENTERA_SOURCE/t/histories.py\" $keeping $seed 14
		"
	done
done

test_done
