"""Finding plugins and reading their options. Plugin authors import `gridkit.plugin`."""
