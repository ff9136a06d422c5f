# A panel for each of several moments in the winning run.

plot_start <- function(fit, options, call) {
  states <- list(state_at(fit, fit$initial, call), fit_state(fit))
  titles <- c("Start", paste("After", counted(fit$iterations, "iteration")))
  draw_states(fit, states, titles, options, call)
}

plot_path <- function(fit, options, call) {
  if (length(fit$path) == 0) {
    abort(
      c(
        "This fit did not keep the parameters of each iteration.",
        i = "Fit it with {.code control = fit_control(keep_path = TRUE)}."
      ),
      "argument", call
    )
  }
  last <- length(fit$path) - 1L
  iterations <- choose_iterations(
    options$iterations, last, if (fit$k > 10) 6 else 12, call
  )
  states <- lapply(iterations, function(iteration) {
    if (iteration == last) {
      fit_state(fit)
    } else {
      state_at(fit, fit$path[[iteration + 1]], call)
    }
  })
  titles <- ifelse(iterations == 0, "Start", paste("Iteration", iterations))
  note <- if (length(iterations) <= last) {
    paste0("The whole run took ", counted(last, "iteration"), ".")
  }
  draw_states(fit, states, titles, options, call, note)
}

# Most of the movement is early, so a long run is sampled ever more sparsely.
choose_iterations <- function(iterations, last, most, call) {
  if (is.null(iterations)) {
    if (last < most) {
      return(0:last)
    }
    late <- seq_len(most / 2)
    early <- most / 2 - 1
    spaced <- round(early * (last / early)^(late / max(late)))
    return(c(0:early, pmax(early + late, spaced)))
  }
  valid <- length(iterations) %in% 1:100 && is_whole(iterations, 0)
  if (!valid || any(iterations > last)) {
    expected <- paste("up to 100 whole numbers from 0 to", last)
    abort_argument(iterations, "iterations", expected, call)
  }
  sort(unique(as.integer(iterations)))
}

# The clustering that earlier `parameters` of the fit would have given.
state_at <- function(fit, parameters, call) {
  earlier <- model_at(fit$model, parameters)
  cluster <- predict_rows(
    earlier, training_data(fit), "cluster", new_session(call)
  )
  shown <- components_in_use(fit$model, earlier, cluster, fit$n)
  state <- new_state(earlier, cluster, shown)
  among_rows(state, fit)
}

draw_states <- function(fit, states, titles, options, call, note = NULL) {
  panels <- length(states)
  scene <- fit_scene(fit, options, call, panels)
  k <- max(unlist(lapply(states, `[[`, "shown")))
  scene$names <- as.character(seq_len(k))
  projection <- choose_projection(scene, options$dims)
  matches <- lapply(states, match_truth, scene = scene)
  if (!is.null(matches[[1]]$wrong)) {
    errors <- format_count(vapply(matches, `[[`, 0, "errors"))
    titles <- paste0(titles, ": ", errors, " wrong")
  }
  gather <- function(frames_of, ...) {
    frames <- Map(
      function(state, matched) frames_of(scene, state, ..., matched = matched),
      states, matches
    )
    stack_panels(frames, panel = factor(titles, titles))
  }
  marked <- function(mark) {
    fault <- matches[[panels]]$fault
    if (!is.null(fault)) paste0(mark, ": ", fault, ".")
  }
  if (length(projection$labels) == 1) {
    bins <- bin_column(scene, projection$columns)
    notes <- c(marked("Ticks"), describe_binning(scene, bins), note)
    plot <- draw_histogram(
      gather(histogram_frames, bins), scene$names, projection$labels, notes,
      panels
    )
  } else {
    frames <- gather(scatter_frames, projection, options$level)
    notes <- c(
      marked("Ringed"), describe_scatter(scene, frames, options$level), note
    )
    plot <- draw_scatter(frames, scene$names, panels) +
      ggplot2::scale_x_continuous(n.breaks = 4, guide = sparse_axis()) +
      axis_labels(projection, notes)
  }
  plot + ggplot2::facet_wrap("panel")
}
