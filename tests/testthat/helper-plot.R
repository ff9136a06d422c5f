# The data of a plot's first layer that has the given geom and columns.
layer_frame <- function(plot, geom, columns = character()) {
  for (layer in plot$layers) {
    data <- if (is.data.frame(layer$data)) layer$data else plot$data
    if (inherits(layer$geom, geom) && all(columns %in% names(data))) {
      return(data)
    }
  }
  NULL
}

# What ggplot2 will draw for the first layer with the given geom.
drawn_frame <- function(plot, geom) {
  found <- vapply(plot$layers, function(layer) inherits(layer$geom, geom), NA)
  ggplot2::layer_data(plot, which(found)[1])
}

points_in_order <- function(plot) {
  plot$data[order(plot$data$row), ]
}

centres_of <- function(plot) {
  layer_frame(plot, "GeomText", "tag")
}

caption_of <- function(plot) {
  gsub("\n", " ", paste(plot$labels$caption, collapse = ""))
}

# Lays the plot out, and returns every piece of text in it.
drawn_text <- function(plot) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  collect <- function(grob) {
    if (inherits(grob, "text")) {
      return(as.character(grob$label))
    }
    unlist(lapply(c(grob[["grobs"]], grob[["children"]]), collect))
  }
  unname(collect(ggplot2::ggplotGrob(plot)))
}

plot_control <- function(...) {
  fit_control(accelerate = FALSE, keep_path = TRUE, ...)
}

# Its components are the species in order, so it does not depend on the search.
species_fit <- function() {
  species <- as.integer(iris$Species)
  fit_gmm(iris[1:4], 3, init = species, control = plot_control())
}

# The data of a plot, and of each of its layers that has its own.
plot_frames <- function(plot) {
  Filter(is.data.frame, c(list(plot$data), lapply(plot$layers, `[[`, "data")))
}
