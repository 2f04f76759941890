"""The main window, which joins the places: start-up, the session, the menus and the layout."""
