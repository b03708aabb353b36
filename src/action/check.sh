#!/usr/bin/env bash
# The action's check. It prints annotations, adds to the job summary, and exits as the program did.
set -euo pipefail

refuse() {
    echo "::error title=anchorwatch::$1"
    exit 2
}

# The runner empties its temporary folder after the job, and a later step reads the report.
work=$(mktemp -d "$RUNNER_TEMP/anchorwatch.XXXXXX")

options=(--format=github "--report=markdown:$work/summary" "--report=json:$work/json")
[[ -z $INPUT_DIR ]] || options+=("--dir=$INPUT_DIR")
[[ -z $INPUT_SOURCE_DIR ]] || options+=("--source-dir=$INPUT_SOURCE_DIR")
case $INPUT_CACHE in
true) options+=("--cache=$CACHE_FOLDER/cache") ;;
false) ;;
*) refuse "the input 'cache' must be true or false" ;;
esac
if [[ $GATE == keep ]]; then
    options+=("--write-snapshot=$SNAPSHOT")
elif [[ $GATE == judge && -f $SNAPSHOT ]]; then
    options+=("--since=$SNAPSHOT")
elif [[ $GATE == judge ]]; then
    lack="There is no snapshot of this change's base, so every link is checked and old faults count too."
    lack+=" The action keeps one on each push to the default branch, and on each scheduled run."
    echo "::warning title=anchorwatch::$lack"
    printf '%s\n\n' "$lack" >>"$GITHUB_STEP_SUMMARY"
fi

# xargs splits words and heeds quotes, but unlike the shell it expands and runs nothing.
if [[ $INPUT_ARGUMENTS == *[![:space:]]* ]]; then
    xargs printf '%s\0' <<<"$INPUT_ARGUMENTS" >"$work/words" ||
        refuse "the input 'arguments' has a quote that is not closed on its line"
    while IFS= read -r -d '' word; do
        options+=("$word")
    done <"$work/words"
fi

status=0
# On Windows, Git's bash would rewrite each word that looks like a path, such as the pattern /api/.
MSYS_NO_PATHCONV=1 MSYS2_ARG_CONV_EXCL='*' "$PROGRAM" "${options[@]}" || status=$?
[[ ! -f $work/summary ]] || cat "$work/summary" >>"$GITHUB_STEP_SUMMARY"
# A run that finds an error exits 1 even if it did not finish. Only its summary tells the two apart.
outcome=$status
grep -qs '^ "summary": .*"complete": *true' "$work/json" || outcome=2
printf '%s\n' "status=$outcome" "report=$work/summary" >>"$GITHUB_OUTPUT"
[[ $GATE != keep || ! -f $SNAPSHOT ]] || echo "has-snapshot=true" >>"$GITHUB_OUTPUT"
exit "$status"
