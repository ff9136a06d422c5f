# The textbook's equations in plain R. Numbers are those of Bishop (2006).

log_sum_exp <- function(terms) {
  top <- apply(terms, 1, max)
  top + log(rowSums(exp(terms - top)))
}

# The density of each row's observed part.
log_gaussian <- function(x, mean, covariance) {
  complete <- function(x, seen) {
    sigma <- covariance[seen, seen, drop = FALSE]
    distance <- stats::mahalanobis(x[, seen, drop = FALSE], mean[seen], sigma)
    -(sum(seen) * log(2 * pi) + c(determinant(sigma)$modulus) + distance) / 2
  }
  if (!anyNA(x)) {
    return(complete(x, rep(TRUE, ncol(x))))
  }
  apply(x, 1, function(row) complete(t(row), !is.na(row)))
}

component_matrix <- function(array, k) matrix(array[, , k], dim(array)[1])

component_densities <- function(x, model) {
  count <- nrow(model$means)
  matrix(ncol = count, sapply(seq_len(count), function(k) {
    log_gaussian(x, model$means[k, ], component_matrix(model$covariances, k))
  }))
}

# 9.23 and 9.28. A unit is a group of rows, or one row with its weight.
reference_e_step <- function(x, model, weights = rep(1, nrow(x)), groups = NULL,
                             labels = NULL) {
  alone <- if (is.null(groups)) rep(TRUE, nrow(x)) else is.na(groups)
  key <- ifelse(alone, -seq_len(nrow(x)), match(groups, unique(groups)))
  unit <- match(key, unique(key))
  unit_weights <- ifelse(alone, weights, 1)[!duplicated(unit)]
  densities <- component_densities(x, model) * ifelse(alone, 1, weights)
  joint <- sweep(rowsum(densities, unit), 2, log(model$proportions), "+")
  for (row in which(!is.na(labels))) joint[unit[row], -labels[row]] <- -Inf
  total <- log_sum_exp(joint)
  shares <- exp(joint - total)
  list(
    r = shares[unit, , drop = FALSE], units = colSums(unit_weights * shares),
    loglik = sum(unit_weights * total)
  )
}

# The missing values' conditional means, and the weighted sum of conditional
# covariances.
reference_fill <- function(x, mean, covariance, weights) {
  extra <- 0 * covariance
  for (i in which(!stats::complete.cases(x))) {
    m <- is.na(x[i, ])
    slope <- covariance[m, !m, drop = FALSE] %*% solve(covariance[!m, !m])
    x[i, m] <- mean[m] + slope %*% (x[i, !m] - mean[!m])
    left <- covariance[m, m] - slope %*% covariance[!m, m, drop = FALSE]
    extra[m, m] <- extra[m, m] + weights[i] * left
  }
  list(x = x, extra = extra)
}

# 10.51 to 10.53, with the scatter N_k S_k.
reference_statistics <- function(x, r, model) {
  lapply(seq_len(ncol(r)), function(k) {
    filled <- list(x = x, extra = 0)
    if (anyNA(x)) {
      covariance <- component_matrix(model$covariances, k)
      filled <- reference_fill(x, model$means[k, ], covariance, r[, k])
    }
    mean <- colSums(r[, k] * filled$x) / sum(r[, k])
    centred <- sweep(filled$x, 2, mean)
    scatter <- crossprod(centred, r[, k] * centred) + filled$extra
    list(n = sum(r[, k]), mean = mean, scatter = scatter)
  })
}

# 9.24 to 9.26. `amend` can change the result, to hold parameters fixed.
reference_em <- function(x, model, iterations, covariance = "full",
                         weights = rep(1, nrow(x)), ...,
                         amend = function(model, statistics) model) {
  d <- ncol(x)
  e <- reference_e_step(x, model, weights, ...)
  loglik <- bound <- e$loglik
  for (iteration in seq_len(iterations)) {
    statistics <- reference_statistics(x, weights * e$r, model)
    pooled <- Reduce(`+`, lapply(statistics, `[[`, "scatter")) / sum(weights)
    covariances <- sapply(statistics, function(s) {
      switch(covariance,
        full = s$scatter / s$n,
        diagonal = diag(diag(s$scatter) / s$n, d),
        spherical = diag(mean(diag(s$scatter)) / s$n, d),
        tied = pooled,
        fixed = diag(apply(x, 2, stats::var), d)
      )
    })
    model <- amend(statistics = statistics, list(
      proportions = e$units / sum(e$units),
      means = matrix(sapply(statistics, `[[`, "mean"), ncol = d, byrow = TRUE),
      covariances = array(covariances, c(d, d, length(statistics)))
    ))
    # 9.71, which holds as written for plain rows.
    joint <- sweep(
      component_densities(x, model), 2, log(model$proportions), "+"
    )
    bound <- c(bound, sum((weights * e$r * (joint - log(e$r)))[e$r > 0]))
    e <- reference_e_step(x, model, weights, ...)
    loglik <- c(loglik, e$loglik)
  }
  c(model, list(loglik = loglik, bound = bound, r = e$r))
}

expect_same_em <- function(fit, expected, tolerance = 1e-9) {
  expect_close(fit$trace$loglik, expected$loglik, tolerance)
  for (part in c("proportions", "means")) {
    expect_close(fit[[part]], expected[[part]], tolerance)
  }
  expect_close(covariances(fit), expected$covariances, tolerance)
  expect_close(predict(fit, type = "prob"), expected$r, tolerance)
}

# 10.58 and 10.60 to 10.63. A spherical precision gains d observations a row.
reference_posterior <- function(statistics, prior, covariance) {
  d <- length(prior$m)
  n <- sapply(statistics, `[[`, "n")
  gains <- lapply(statistics, function(s) {
    s$scatter + prior$beta * s$n / (prior$beta + s$n) *
      tcrossprod(s$mean - prior$m)
  })
  scales <- sapply(gains, function(gain) {
    solve(solve(prior$W) + switch(covariance,
      full = gain,
      diagonal = diag(diag(gain), d),
      spherical = diag(sum(diag(gain)), d),
      tied = Reduce(`+`, gains)
    ))
  })
  means <- sapply(statistics, function(s) {
    (prior$beta * prior$m + s$n * s$mean) / (prior$beta + s$n)
  })
  list(
    alpha = prior$alpha + n, beta = prior$beta + n,
    m = matrix(means, ncol = d, byrow = TRUE),
    nu = prior$nu + switch(covariance,
      spherical = d * n,
      tied = sum(n) + 0 * n,
      n
    ),
    W = array(scales, c(d, d, length(n)))
  )
}

# 10.65, and the Wishart's terms in 10.74 and 10.77 by way of B.79 and B.82.
wishart_terms <- function(w, nu, w0, nu0) {
  p <- nrow(w)
  log_b <- function(w, nu) {
    -nu / 2 * log(det(w)) - nu * p / 2 * log(2) - p * (p - 1) / 4 * log(pi) -
      sum(lgamma((nu + 1 - seq_len(p)) / 2))
  }
  log_det <- sum(digamma((nu + 1 - seq_len(p)) / 2)) + p * log(2) + log(det(w))
  log_prior <- log_b(w0, nu0) + (nu0 - p - 1) / 2 * log_det -
    nu / 2 * sum(diag(solve(w0, w)))
  entropy <- -log_b(w, nu) - (nu - p - 1) / 2 * log_det + nu * p / 2
  c(log_det = log_det, bound = log_prior + entropy)
}

precision_terms <- function(w, nu, prior, covariance) {
  if (covariance %in% c("full", "tied")) {
    return(wishart_terms(w, nu, prior$W, prior$nu))
  }
  each <- sapply(seq_len(nrow(w)), function(j) {
    wishart_terms(as.matrix(w[j, j]), nu, as.matrix(prior$W[j, j]), prior$nu)
  })
  rowSums(each) / c(1, if (covariance == "spherical") nrow(w) else 1)
}

# The responsibilities (10.46) and the bound (10.70) for a posterior q.
reference_bound <- function(x, q, prior, covariance, weights) {
  d <- ncol(x)
  count <- length(q$alpha)
  log_pi <- digamma(q$alpha) - digamma(sum(q$alpha))
  log_c <- function(alpha) lgamma(sum(alpha)) - sum(lgamma(alpha))
  bound <- log_c(rep(prior$alpha, count)) - log_c(q$alpha) +
    sum((prior$alpha - q$alpha) * log_pi)
  log_rho <- matrix(0, nrow(x), count)
  covariances <- q$W
  for (k in seq_len(count)) {
    w <- component_matrix(q$W, k)
    terms <- precision_terms(w, q$nu[k], prior, covariance)
    covariances[, , k] <- solve(q$nu[k] * w)
    # The Gaussian supplies 10.64's quadratic term, over the observed columns.
    log_rho[, k] <- log_pi[k] - d / (2 * q$beta[k]) +
      (terms[["log_det"]] - log(det(q$nu[k] * w))) / 2 +
      log_gaussian(x, q$m[k, ], component_matrix(covariances, k))
    apart <- q$m[k, ] - prior$m
    bound <- bound + (d * log(prior$beta / q$beta[k]) + d -
      d * prior$beta / q$beta[k] -
      prior$beta * q$nu[k] * sum(apart * w %*% apart)) / 2
    if (k == 1 || covariance != "tied") bound <- bound + terms[["bound"]]
  }
  r <- exp(log_rho - log_sum_exp(log_rho))
  list(
    r = r, model = list(means = q$m, covariances = covariances),
    bound = bound + sum((weights * r * (log_rho - log(r)))[r > 0])
  )
}

# From responsibilities `r`, or from a posterior `q`.
reference_vb <- function(x, prior, iterations, covariance = "full", r = NULL,
                         q = NULL, weights = rep(1, nrow(x))) {
  update <- function(r, model) {
    statistics <- reference_statistics(x, weights * r, model)
    reference_posterior(statistics, prior, covariance)
  }
  if (is.null(q)) q <- update(r, NULL)
  e <- reference_bound(x, q, prior, covariance, weights)
  elbo <- e$bound
  for (iteration in seq_len(iterations)) {
    q <- update(e$r, e$model)
    e <- reference_bound(x, q, prior, covariance, weights)
    elbo <- c(elbo, e$bound)
  }
  list(posterior = q, elbo = elbo, r = e$r)
}

# Section 9.1, over each row's observed entries.
reference_lloyd <- function(x, centres, weights = rep(1, nrow(x))) {
  sse <- numeric()
  cluster <- NULL
  repeat {
    distances <- apply(centres, 1, function(centre) {
      colSums((t(x) - centre)^2, na.rm = TRUE)
    })
    nearest <- max.col(-distances, "first")
    sse <- c(sse, sum(weights * apply(distances, 1, min)))
    if (identical(nearest, cluster)) break
    cluster <- nearest
    centres <- rowsum(weights * x, cluster, na.rm = TRUE) /
      rowsum(weights * !is.na(x), cluster)
  }
  list(cluster = cluster, centers = centres, sse = sse)
}

# Each row's density under each component, times that component's proportion.
joint_densities <- function(x, model) {
  vapply(seq_along(model$proportions), function(j) {
    covariance <- model$covariances[, , j]
    model$proportions[j] / sqrt(det(2 * pi * covariance)) *
      exp(-mahalanobis(x, model$means[j, ], covariance) / 2)
  }, numeric(nrow(x)))
}

given_prior <- function(d) {
  list(
    alpha = 0.4, m = seq_len(d) / 3, beta = 0.7, nu = d + 1.5, W = diag(d) / 4
  )
}
