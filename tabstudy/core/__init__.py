"""What every stage needs: errors, params, files and workers."""
