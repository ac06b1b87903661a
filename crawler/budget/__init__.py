"""--budget: a run that fetches some of the pages, and takes the stored facts for the rest."""
