"""The queries over HTTP and over the Model Context Protocol. They hold no logic of their own."""
