module gridstar

go 1.26
