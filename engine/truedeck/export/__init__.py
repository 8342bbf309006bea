"""One small writer for each output, all over the same typeset deck."""
