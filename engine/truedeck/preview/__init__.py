"""`truedeck serve`: a light server that watches files, and a warm worker process that runs the lecture."""
