"""The `concolor` command: a thin launcher over the analysis, the portal and the workers."""
