"""The web portal: a Django project with an app for each thing that a user works with."""
