# shellcheck shell=bash
# Runs commands to the end, whichever fail, and adds up their results.

passed=0
failed=0

# Runs a command. If it ends with "N passed, N failed" those are its results;
# otherwise it is one check. A failed command always counts as a failure.
tally() {
    local output status=0 its_passed=0 its_failed=0
    output=$(mktemp)
    "$@" 2>&1 | tee "$output" || status=$?
    if [[ $(tail -n 1 "$output") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed ]]; then
        its_passed=${BASH_REMATCH[1]}
        its_failed=${BASH_REMATCH[2]}
    elif [ "$status" = 0 ]; then
        its_passed=1
    fi
    rm "$output"
    if [ "$status" != 0 ] && [ "$its_failed" = 0 ]; then
        its_failed=1
    fi
    passed=$((passed + its_passed))
    failed=$((failed + its_failed))
}

report_tally() {
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ]
}
