"""The app: a home page that opens campaigns from the user's own folder."""
