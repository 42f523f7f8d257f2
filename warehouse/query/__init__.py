"""Getting rows out: filters, ad hoc SQL and exports."""
