// A cohort's page has only its table to bring to life.

unpack("table").json().then((table) => new Table(table, new Address()));
