# Columns with a class, whose stored numbers need not be their values.

# Plain numbers if the class stands for numbers. Anything else keeps its class.
convert_classed <- function(values, call) {
  load_methods(values, call)
  if (inherits(values, "haven_labelled")) {
    return(without_labels(values))
  }
  # R picks a difftime's units by its size, so two tables may differ in them.
  if (inherits(values, "difftime")) {
    seconds <- .difftime(as.vector(unclass(values)), attr(values, "units"))
    return(as.double(seconds, units = "secs"))
  }
  if (!holds_numbers(values)) {
    return(values)
  }
  tryCatch(
    replace(as.vector(as.double(values)), as.vector(is.na(values)), NA),
    error = function(error) values
  )
}

# readRDS() restores an object without loading the package that has its methods.
load_methods <- function(values, call) {
  if (!is.object(values)) {
    return()
  }
  packages <- if (isS4(values)) {
    setdiff(attr(class(values), "package"), ".GlobalEnv")
  } else {
    class_packages[names(class_packages) %in% class(values)]
  }
  for (package in packages) {
    purpose <- paste0("to read <", class(values)[1], "> values")
    check_suggested(package, purpose, call)
  }
}

# The S3 classes that base R's methods would misread.
class_packages <- c(integer64 = "bit64", yearmon = "zoo", yearqtr = "zoo")

# SPSS files declare values missing. The attributes that say so are documented
# in haven::labelled_spss(), so haven itself is not needed.
without_labels <- function(values) {
  plain <- as.vector(unclass(values))
  range <- attr(values, "na_range")
  declared <- plain %in% attr(values, "na_values")
  if (!is.null(range)) {
    declared <- declared | (plain >= range[1] & plain <= range[2])
  }
  replace(plain, which(declared), NA)
}

# A list with each column's units from the units package, or NULL if none has.
column_units <- function(x) {
  if (is.data.frame(x) && any(vapply(unclass(x), is.object, NA))) {
    units <- lapply(flatten_columns(unclass(x)), function(values) {
      if (inherits(values, "units")) attr(values, "units")
    })
    if (any(lengths(units) > 0)) unname(units)
  }
}

# A column without units is taken to be in the model's.
in_units <- function(values, units, label, arg, call) {
  if (!inherits(values, "units") || identical(attr(values, "units"), units)) {
    return(values)
  }
  check_suggested("units", "to convert between units", call)
  tryCatch(
    units::set_units(values, units, mode = "standard"),
    error = function(error) {
      abort(
        c(
          "Column {label} of {.arg {arg}} is in {as.character(units(values))},
           and the model's is in {as.character(units)}.",
          i = "Give it in units that convert to the model's."
        ),
        "data", call
      )
    }
  )
}

# Undoes as_numbers() where plain numbers would be taken in the wrong units.
restore_units <- function(numbers, original, units) {
  if (inherits(original, "difftime")) {
    unit <- as.double(.difftime(1, attr(original, "units")), units = "secs")
    numbers <- numbers / unit
    attributes(numbers) <- attributes(original)
  } else if (inherits(original, "units") && !is.null(units)) {
    numbers <- structure(numbers, units = units, class = "units")
  }
  numbers
}
