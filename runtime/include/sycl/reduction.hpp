// Reductions.
