#!/usr/bin/env bash
# Keeps the issue called TITLE in step with a check that ended with STATUS, and wrote REPORT and
# beside it the file "json".
set -euo pipefail

refuse() {
    echo "::error title=anchorwatch::$1"
    exit 2
}

# A check that did not finish shows neither that all is well nor what is wrong.
if [[ $STATUS != 0 && $STATUS != 1 ]]; then
    echo "::warning title=anchorwatch::the check did not finish, so the issue is left as it is"
    exit 0
fi
command -v gh >/dev/null || refuse "the input 'issue' needs gh, which this runner lacks"

# gh reads this variable for every host but github.com.
export GH_ENTERPRISE_TOKEN=$GH_TOKEN GH_NO_UPDATE_NOTIFIER=1
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
refused="cannot keep the issue up to date; the repository must have issues, and the job the permission 'issues: write'"

export SIGNATURE="Each run replaces this text."

# Prints the number of the oldest issue of that title that this script made: anyone can open one
# with the same title and text. GitHub lists pull requests as issues too, and trims a title.
find_issue() {
    gh api --paginate "$issues?state=$1&creator=github-actions%5Bbot%5D&per_page=100" --jq '
        .[] | select(.title == (env.TITLE | sub("^\\s+"; "") | sub("\\s+$"; "")) and .pull_request == null)
            | select(.body // "" | contains(env.SIGNATURE)) | .number' |
        sort -n | sed -n 1p
}

send() {
    gh api --silent --method "$@" || refuse "$refused"
}

# Prints the links that an issue's text, on standard input, gives as errors, and that this run could
# not confirm. The report cuts a link short after 300 bytes.
unconfirmed() {
    LC_ALL=C awk '
        !is_report {
            if (/^### /) is_error = !/^### Warnings/
            if (is_error) errors = errors $0 "\n"
            next
        }
        /^ *\{"kind": / { is_doubt = /^ *\{"kind": "(unverified|dead-url)", "severity": "warning"/ }
        is_doubt && match($0, /"href": "[^"]+"/) {
            href = substr($0, RSTART + 9, RLENGTH - 10)
            code = "`" (length(href) > 300 ? substr(href, 1, 296) : href "`")
            if (index(errors, code) && !seen[href]++) print "- `" href "`"
        }' - is_report=1 "${REPORT%/*}/json"
}

number=$(find_issue open) || refuse "$refused"
doubts=
[[ -z $number ]] || doubts=$(gh api "$issues/$number" --jq .body | unconfirmed) || refuse "$refused"
if [[ $STATUS == 0 && -n $doubts ]]; then
    echo "::notice title=anchorwatch::a link that the issue lists is not known to work again, so it stays open"
    exit 0
fi

# The Markdown report leaves room for these lines within the 65,536 characters of an issue's body.
body=$REPORT.issue
cp "$REPORT" "$body"
[[ -z $doubts ]] || printf '\n### Broken before, and not known to work again\n\n%s\n' \
    "$(awk '(size += length($0) + 1) < 1000' <<<"$doubts")" >>"$body"
printf '\nFrom [this run](%s). %s\n' \
    "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" "$SIGNATURE" >>"$body"

if [[ $STATUS == 0 ]]; then
    [[ -z $number ]] ||
        send PATCH "$issues/$number" -F "body=@$body" -f state=closed -f state_reason=completed
    exit 0
fi
[[ -n $number ]] || number=$(find_issue closed) || refuse "$refused"
if [[ -n $number ]]; then
    send PATCH "$issues/$number" -F "body=@$body" -f state=open
else
    send POST "$issues" -F "body=@$body" -f "title=$TITLE"
fi
