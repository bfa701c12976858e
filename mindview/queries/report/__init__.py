"""One HTML file that says how some trainings went."""
