# What Doxygen reads in place of each header. Line numbers stay the same.

# Only the public namespace is listed, without its inline part. Doxygen skips a namespace's members unless it has a comment.
/^namespace thwack::detail.*\{$/,/^\} \/\/ namespace thwack::detail/s/.*//
/^namespace detail.*\{$/,/^\} \/\/ namespace detail/s/.*//
s|^namespace thwack(::inline THWACK_ISA)? \{|/** Everything public. */ namespace thwack {|

# These kinds of declaration would have the same comment every time.
s|^using (\w+) = Basic\1<float>;$|/** Basic\1 in float. */ &|
s|^using (\w+)2D = Basic\1<float, 2>;$|/** Basic\1 in float, in the plane. */ &|
s|^( +)(.*friend .*bool operator==.*)$|\1/** Compares the members. */ \2|
s|^( +)(.* validity\(\) const.*)$|\1/** Checks each member. `why_invalid` gives the result as text. */ \2|
