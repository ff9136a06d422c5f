name: Cluster report
description: K-means, EM and variational Bayes on one table, with the choice of k.
create_dir: false
