#!/bin/sh
test_description='random histories keep the promises'
. "$(dirname "$0")/test-lib.sh"

# For a longer run: AGENTERA_SEEDS="$(seq 100)".
for seed in ${AGENTERA_SEEDS:-1 2 3 4}; do
	test_expect_success "seed $seed" "
		python3 \"\$AGENTERA_SOURCE/t/histories.py\" $seed 14
	"
done

test_done
