# Writes the made-up files beside it, with R itself:  Rscript write.R
shots <- data.frame(
  id = 14000:14002, minute = c(10, 20, 30), result = "MissedShots", X = c(0.9, 0.815, 0.9),
  Y = 0.5, xG = c(0.1, 0.0375, 0.1), player = c("Zo\u00eb O&#039;Hara", "Ada Quill", "Ada Quill"),
  h_a = c("h", "h", NA), home_away = c(NA, NA, "a"), player_id = 7L, situation = "OpenPlay",
  season = 2020, shotType = c("RightFoot", "RightFoot", "Head"), match_id = 4000,
  home_team = "Northby", away_team = "Southby", home_goals = 0, away_goals = 0,
  date = "2020-09-19 15:00:00", player_assisted = c(NA, "Bo, Jr", NA),
  lastAction = c("None", "Pass", "Cross"), note = c("\t", "123456789", ""), flag = c(TRUE, NA, FALSE)
)
attr(shots, "saved_at") <- as.POSIXct("2020-10-01", tz = "UTC")
saveRDS(shots, "plain_2.rds", version = 2, compress = FALSE)
saveRDS(shots, "gzip_3.rds")
saveRDS(shots, "bzip2_3.rds", compress = "bzip2")

factors <- as.data.frame(lapply(shots, function(x) if (is.character(x)) factor(x) else x))
class(factors) <- c("tbl_df", "tbl", "data.frame")
saveRDS(factors, "factors_xz_3.rds", compress = "xz")

odd <- shots
odd$id <- as.character(odd$id)
odd$minute <- sort(odd$minute)
odd$player <- iconv(odd$player, "UTF-8", "latin1")
odd$date <- as.POSIXct(odd$date, tz = "Europe/London")
odd$nested <- list(1, "a", NULL)
attr(odd, ".internal.selfref") <- new("externalptr")
saveRDS(odd, "short_forms_3.rds")

code <- shots
code$nested <- list(function() stop("ran"), 1, 2)
saveRDS(code, "code.rds")
saveRDS(1:3, "vector.rds")
