"""Pure, typed functions over images, a module a family."""
