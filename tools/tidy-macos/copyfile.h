// For tools/tidy.sh alone: what our sources use of macOS, so that Linux can check them.
#pragma once

#define COPYFILE_ACL 1
#define COPYFILE_XATTR 4
#define F_FULLFSYNC 51

int fcopyfile(int from, int to, void* state, unsigned flags);
