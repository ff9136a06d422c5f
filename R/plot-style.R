# Colours, symbols and text that all plots share.

# ggplot2 supplies this pronoun. Importing it would load rlang with the package.
utils::globalVariables(".data")

# Six of Okabe and Ito's colours and four of Tol's, all meant for colour-blind
# readers. Yellow is too faint for points, and black is kept for marks.
safe_colours <- c(
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
  "#332288", "#999933", "#882255", "#777777"
)

symbols <- c(16, 17, 15, 3, 4, 6, 5, 8, 0, 2)

# A cluster's colour depends on its number alone, so that plots agree. No
# palette tells dozens apart, which is why centres are numbered.
cluster_colours <- function(k) {
  extra <- seq_len(max(0, k - length(safe_colours)))
  more <- grDevices::hcl(
    h = (extra * 137.508) %% 360, c = 65, l = c(72, 38, 56)[extra %% 3 + 1]
  )
  c(safe_colours, more)[seq_len(k)]
}

cluster_symbols <- function(k) {
  if (k <= length(symbols)) symbols[seq_len(k)] else rep(16, k)
}

# From white to a blue on which black marks are still clear.
shades <- function(count) {
  grDevices::colorRampPalette(c("white", "#9ECAE9", "#3F8FC9"))(count)
}

# Each row of the n x k `prob` as a mix of the clusters' colours.
blend_colours <- function(prob) {
  channels <- prob %*% t(grDevices::col2rgb(cluster_colours(ncol(prob))))
  grDevices::rgb(pmin(round(channels), 255), maxColorValue = 255)
}

# Clusters are drawn by their numbers, and `labels` is what the legend shows.
# `blends` are further colours, each of which stands for itself.
cluster_scale <- function(aesthetic, labels, blends = NULL, name = "Cluster") {
  k <- length(labels)
  codes <- as.character(seq_len(k))
  values <- if (aesthetic == "shape") cluster_symbols(k) else cluster_colours(k)
  ggplot2::scale_discrete_manual(
    aesthetic,
    name = name, breaks = codes, labels = labels,
    limits = c(codes, blends),
    values = stats::setNames(c(values, blends), c(codes, blends))
  )
}

# A layer in the clusters' colours, or in grey where colours show the classes.
cluster_layer <- function(geom, data, by_class, mapping = ggplot2::aes(), ...) {
  mapping$group <- ggplot2::aes(group = .data$cluster)$group
  if (by_class) {
    return(geom(mapping, data, colour = "grey25", show.legend = FALSE, ...))
  }
  mapping$colour <- mapping$group
  geom(mapping, data, show.legend = FALSE, ...)
}

# A long legend of bare numbers says no more than the numbered centres do.
cluster_legend <- function(labels, override = list(), numbered = TRUE) {
  k <- length(labels)
  if (k > 45 || (numbered && k > 10 && all(labels == seq_len(k)))) {
    return("none")
  }
  ggplot2::guide_legend(
    order = 1, ncol = if (k > 15) ceiling(k / 15), override.aes = override
  )
}

theme_mixwell <- function(...) {
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      panel.border = ggplot2::element_rect(colour = "grey70", fill = NA),
      axis.ticks = ggplot2::element_line(colour = "grey70"),
      axis.title.y = ggplot2::element_text(margin = ggplot2::margin(r = 6)),
      strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(size = ggplot2::rel(0.9)),
      legend.key.height = ggplot2::unit(1, "lines"),
      legend.box.spacing = ggplot2::unit(4, "pt"),
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30"),
      plot.caption.position = "plot"
    ) +
    ggplot2::theme(...)
}

# What a plot has to declare, in lines that fit a narrow figure.
as_caption <- function(notes) {
  if (length(notes) > 0) paste(strwrap(notes, 70), collapse = "\n")
}

# Users' text on one line. Long text loses its middle, because similar names
# tend to differ at their ends.
short_text <- function(text, width = 30) {
  text <- iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("[[:cntrl:]]", " ", text)
  size <- nchar(text)
  long <- which(size > width)
  half <- (width - 3) %/% 2
  text[long] <- paste0(
    substr(text[long], 1, half), "...",
    substring(text[long], size[long] - half + 1)
  )
  text
}

whole_breaks <- function(limits, n = if (diff(limits) <= 12) 10 else 5) {
  breaks <- pretty(limits, n)
  round(breaks[abs(breaks - round(breaks)) < 1e-8])
}

sparse_axis <- function() {
  ggplot2::guide_axis(check.overlap = TRUE)
}

# Names stand upright once they might not fit side by side.
name_axis <- function(names) {
  crowded <- length(names) * (max(nchar(names, "width")) + 1) > 52
  ggplot2::guide_axis(angle = if (crowded) 90 else 0)
}

# At most `most` of the positions 1 to n, evenly spaced.
spaced_breaks <- function(n, most) {
  seq(1, n, by = ceiling(n / most))
}
