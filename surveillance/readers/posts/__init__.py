"""Archives of posts: unpacked into files, cut into parts, and each part read into a batch."""
