# The numbered discs that mark centres.

#' @param centres The m x 2 positions of the clusters `shown`.
#' @param extent Two-column matrix of points that span the panel.
#' @returns A data frame with each centre at `x` and `y`, and its disc at
#'   `tag_x` and `tag_y`.
#' @noRd
centre_frame <- function(centres, shown, scene, extent) {
  k <- length(scene$names)
  # In a figure of the usual size, a panel is about 110 by 85 mm.
  panel <- c(110, 85) / ceiling(sqrt(scene$panels))
  diameter <- 1.15 * centre_size(k, scene$panels)
  limits <- apply(extent, 2, range)
  spans <- limits[2, ] - limits[1, ]
  unit <- replace(spans, spans == 0, 1) * diameter / panel
  in_discs <- function(points) (t(points) - limits[1, ]) / unit
  moves <- t(separate_discs(in_discs(centres), panel / diameter) * unit)
  new_frame(list(
    x = centres[, 1], y = centres[, 2], cluster = factor(shown, seq_len(k)),
    tag = centre_tags(scene$names)[shown], tag_x = centres[, 1] + moves[, 1],
    tag_y = centres[, 2] + moves[, 2]
  ))
}

# How far to move each column of `discs`, whose diameter is 1, to the nearest
# free place within `corner` of the origin.
separate_discs <- function(discs, corner) {
  moves <- 0 * discs
  # More would fill the panel.
  if (ncol(discs) > prod(corner) / 2) {
    return(moves)
  }
  angles <- rep(seq(90, 420, by = 30) * pi / 180, 6)
  offsets <- rbind(cos(angles), sin(angles)) * rep(1.1 * 1:6, each = 24)
  offsets <- cbind(0, offsets)
  for (i in seq_len(ncol(discs))[-1]) {
    places <- discs[, i] + offsets
    earlier <- (discs + moves)[, seq_len(i - 1), drop = FALSE]
    squares <- outer(earlier[1, ], places[1, ], "-")^2 +
      outer(earlier[2, ], places[2, ], "-")^2
    inside <- colSums(places < -1e-9 | places > corner + 1e-9) == 0
    free <- which(colSums(squares < 0.8) == 0 & inside)
    moves[, i] <- offsets[, c(free, 1)[1]]
  }
  moves
}

centre_size <- function(k, panels) {
  if (panels > 6) 3.2 else if (panels > 2 || k > 45) 3.8 else 5
}

# A disc that made way for another is tied to its centre by a line.
centre_layers <- function(centres, size, by_class = FALSE) {
  at_tag <- ggplot2::aes(.data$tag_x, .data$tag_y)
  moved <- centres[centres$x != centres$tag_x | centres$y != centres$tag_y, ]
  list(
    if (nrow(moved) > 0) {
      ggplot2::geom_segment(
        ggplot2::aes(xend = .data$tag_x, yend = .data$tag_y), moved,
        linewidth = 0.4
      )
    },
    cluster_layer(
      ggplot2::geom_point, centres, by_class, at_tag,
      shape = 21, fill = "white", size = size, stroke = size / 5
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$tag_x, .data$tag_y, label = .data$tag), centres,
      size = size * c(0.6, 0.5, 0.42)[min(3, max(nchar(centres$tag)))],
      fontface = "bold", check_overlap = nrow(centres) > 200
    )
  )
}
