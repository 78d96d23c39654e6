mod examples;
mod manual;
