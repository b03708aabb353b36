#!/usr/bin/env bash
# Keeps the issue called TITLE in step with a check that wrote REPORT and ended with STATUS.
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

# Prints the number of the oldest issue of that title. GitHub lists pull requests as issues too,
# and trims a title.
find_issue() {
    gh api --paginate "$issues?$1&per_page=100" --jq '
        .[] | select(.title == (env.TITLE | sub("^\\s+"; "") | sub("\\s+$"; "")) and .pull_request == null) | .number' |
        sort -n | sed -n 1p
}

send() {
    gh api --silent --method "$@" || refuse "$refused"
}

# The Markdown report leaves room for this line within the 65,536 characters of an issue's body.
body=$REPORT.issue
cp "$REPORT" "$body"
printf '\nFrom [this run](%s). Each run replaces this text.\n' \
    "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" >>"$body"

number=$(find_issue state=open) || refuse "$refused"
if [[ $STATUS == 0 ]]; then
    [[ -z $number ]] ||
        send PATCH "$issues/$number" -F "body=@$body" -f state=closed -f state_reason=completed
    exit 0
fi
# A large project has too many closed issues to list them all.
[[ -n $number ]] || number=$(find_issue 'state=closed&creator=github-actions%5Bbot%5D') || refuse "$refused"
if [[ -n $number ]]; then
    send PATCH "$issues/$number" -F "body=@$body" -f state=open
else
    send POST "$issues" -F "body=@$body" -f "title=$TITLE"
fi
