#!/bin/sh
# The wheel's `anchorwatch` command. The program lies in a folder with its libraries.
self=$0
case $self in */*) ;; *) self=./$self ;; esac
# Symlinks are followed one at a time: pipx's leads to an environment, and uv's out of one.
while [ -L "$self" ] && [ ! -f "${self%/*}/../libexec/anchorwatch/anchorwatch" ]; do
    link=$(command -p readlink "$self") || exit 2
    case $link in /*) self=$link ;; *) self=${self%/*}/$link ;; esac
done
# glibc's loader asks /proc for the program's folder, and this variable where /proc is not mounted.
export LD_ORIGIN_PATH="${self%/*}/../libexec/anchorwatch"
exec "$LD_ORIGIN_PATH/anchorwatch" "$@"
